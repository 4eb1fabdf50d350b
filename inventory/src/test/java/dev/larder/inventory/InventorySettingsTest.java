package dev.larder.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.SettingsException;
import java.time.Duration;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class InventorySettingsTest {

    @Test
    void defaultsAreTheDocumentedOnes() {
        assertThat(InventorySettings.defaults())
                .isEqualTo(new InventorySettings(
                        Duration.ofDays(7), OptionalInt.empty(), 100_000, Duration.ofSeconds(30)));
    }

    @Test
    void sectionOverridesOnlyWhatItNames() {
        Config section = ConfigFactory.parseString("retention = 30 days, min-replicas = \" 2 \"");

        assertThat(InventorySettings.from(section))
                .isEqualTo(InventorySettings.defaults()
                        .withRetention(Duration.ofDays(30))
                        .withMinReplicas(2));
    }

    @Test
    void everyMistakeIsNamed() {
        Config section = ConfigFactory.parseString("retention = 7, min-replicas = some, max-queud = 5");

        assertThatThrownBy(() -> InventorySettings.from(section))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("retention must be a duration with a unit", "min-replicas", "max-queued?");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> InventorySettings.defaults().withMinReplicas(-1));
    }
}

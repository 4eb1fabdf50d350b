package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

class RaceTest {
    @Test
    void callersRunTogetherAndAnswerInOrder() {
        CyclicBarrier all = new CyclicBarrier(4);
        assertThat(Race.<Integer>run(4, number -> {
                    all.await();
                    return number;
                }))
                .containsExactly(0, 1, 2, 3);
    }

    @Test
    void failureOfACallerIsReported() {
        assertThatThrownBy(() -> Race.run(2, number -> {
                    throw new IOException("number " + number);
                }))
                .hasRootCauseMessage("number 0");
    }

    @Test
    void threadsAreVirtualWhereTheJdkHasThem() {
        String thread = Race.run(
                        1,
                        Threads.virtualIfAvailable(),
                        number -> Thread.currentThread().toString())
                .get(0);
        assertThat(thread.startsWith("VirtualThread"))
                .isEqualTo(Runtime.version().feature() >= 21);
    }
}

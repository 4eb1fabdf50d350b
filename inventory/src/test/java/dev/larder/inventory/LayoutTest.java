package dev.larder.inventory;

import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.levels;
import static dev.larder.inventory.Shop.movements;
import static dev.larder.inventory.Shop.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** layout-1.txt is an inventory as version 1 stored it. Users' servers hold the like, so never change that file. */
class LayoutTest extends SharedServerTest {

    private static final Order SOLD = order("sold", "phone", 3).line("手机", 1).customer("c");
    private static final Order HELD = order("held", "手机", 1).customer("c");
    private static final Refund RESTOCKED = Refund.of("r1", "sold").line("phone", 1);
    private static final Refund WRITTEN_OFF =
            Refund.of("r2", "sold").line("phone", 1).withoutRestocking();

    @BeforeEach
    void loadVersionOne() throws IOException {
        try (InputStream in = LayoutTest.class.getResourceAsStream("layout-1.txt")) {
            new String(in.readAllBytes(), UTF_8).lines().forEach(this::send);
        }
    }

    @Test
    void versionOneIsReadAsItWasWritten() {
        assertThat(levels(sale).values()).containsOnly(new Level("phone", 4, 0, 2), new Level("手机", 3, 1, 1));
        assertThat(sale.status().closesAt()).contains(Instant.parse("2200-01-01T00:00:00Z"));
        assertThat(sale.order("sold").orElseThrow().refunded()).containsExactly(new Line("phone", 2));
        assertThat(sale.order("held").orElseThrow().expiresAt()).contains(Instant.parse("2100-01-01T00:00:00Z"));
        assertThat(sale.journal().lag("ledger")).isEqualTo(13);
        assertThat(movements(sale))
                .containsExactly(
                        new Movement.Defined(Item.of("phone", 10)),
                        new Movement.Reconciled(new Level("phone", 10, 0, 0)),
                        new Movement.Defined(Item.of("手机", 5).limitPerCustomer(1)),
                        new Movement.Limited("手机", 2),
                        new Movement.Sold(SOLD, false),
                        new Movement.Refunded(RESTOCKED),
                        new Movement.Refunded(WRITTEN_OFF),
                        new Movement.Adjusted("w", "phone", -3),
                        new Movement.Held(order("paid", "phone", 1)),
                        new Movement.Sold(order("paid", "phone", 1), true),
                        new Movement.Held(order("dropped", "phone", 1)),
                        new Movement.Released(order("dropped", "phone", 1), false),
                        new Movement.Held(order("lapsed", "phone", 1)),
                        new Movement.Released(order("lapsed", "phone", 1), true),
                        new Movement.Held(HELD));
    }

    @Test
    void versionOneKeepsItsPromises() {
        assertThat(sale.deduct(SOLD)).isEqualTo(new Outcome.Sold("sold"));
        assertThat(sale.refund(WRITTEN_OFF)).isEqualTo(new Outcome.Refunded("r2"));
        assertThat(sale.adjust("w", "phone", -3)).isEqualTo(new Outcome.Adjusted("w"));
        assertThat(sale.deduct(order("unseen", "phone", 1))).isEqualTo(new Outcome.Cancelled("unseen"));
        assertThat(sale.confirm("lapsed")).isEqualTo(new Outcome.Expired("lapsed"));
        assertThat(sale.deduct(order("third", "手机", 1).customer("c")))
                .isEqualTo(new Outcome.OverLimit("third", "手机", 2, 2));
        assertThat(sale.confirm("held")).isEqualTo(new Outcome.Sold("held"));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 4, 0, 2));
        assertBooksBalance(sale);
    }

    @Test
    void newerVersionIsRefusedAndLeftAlone() {
        raw.hset(key("stock"), "", "\u0002 and whatever follows");

        assertThatIllegalStateException()
                .isThrownBy(() -> shop.open(server.uri()))
                .withMessageContaining("layout version 2");
        assertThatIllegalStateException().isThrownBy(() -> sale.deduct("phone", 1));
        assertThat(raw.hget(key("stock"), "")).isEqualTo("\u0002 and whatever follows");
    }

    /** A line is a command whose binary arguments are in hexadecimal, after a '#'. */
    private void send(String line) {
        List<byte[]> words = Stream.of(line.split(" ", -1))
                .map(word -> word.startsWith("#") ? HexFormat.of().parseHex(word.substring(1)) : word.getBytes(UTF_8))
                .toList();
        raw.sendCommand(() -> words.get(0), words.subList(1, words.size()).toArray(byte[][]::new));
    }
}

package dev.larder.examples.service;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.larder.examples.service.Ledger.Sale;
import dev.larder.inventory.IdConflictException;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds, pays and cancels orders. Each call may be repeated, or race with any other.
 *
 * <p>Redis decides between a payment, a cancellation and the end of the hold, since only it sees all three. The ledger
 * then enters the sale before anyone hears of it. A crash between the two leaves a sale that the journal, or the
 * customer's next attempt, brings to the ledger. An order that the ledger has is answered from there, whatever Redis
 * has lost or pruned.
 */
public final class Checkout {

    enum State {
        HELD,
        PAID,
        CANCELLED,
        EXPIRED,
        /** Redis sold it and the ledger had no stock for it. The customer is not charged. */
        OVERSOLD
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Status(String id, State state, @Nullable Instant expiresAt) {
        Status(String id, State state) {
            this(id, state, null);
        }
    }

    private final Inventory inventory;
    private final Ledger ledger;
    private final Duration hold;

    public Checkout(Inventory inventory, Ledger ledger, Duration hold) {
        this.inventory = inventory;
        this.ledger = ledger;
        this.hold = hold;
    }

    Status place(Order order) throws SQLException {
        Optional<Sale> sale = ledger.find(order.id());
        if (sale.isPresent() && !sale.get().order().equals(order)) {
            throw new Refusal(HTTP_CONFLICT, "The id " + order.id() + " was used for another order");
        }
        try {
            return sale.isPresent() ? status(sale.get()) : settle(inventory.reserve(order, hold));
        } catch (IdConflictException e) {
            throw new Refusal(HTTP_CONFLICT, String.valueOf(e.getMessage()));
        }
    }

    Status pay(String id) throws SQLException {
        return unlessInLedger(id, () -> inventory.confirm(id));
    }

    Status cancel(String id) throws SQLException {
        return unlessInLedger(id, () -> inventory.cancel(id));
    }

    private Status unlessInLedger(String id, Supplier<Outcome> askRedis) throws SQLException {
        Optional<Sale> sale = ledger.find(id);
        return sale.isPresent() ? status(sale.get()) : settle(askRedis.get());
    }

    private Status settle(Outcome outcome) throws SQLException {
        String id = outcome.id();
        if (outcome instanceof Outcome.Sold) {
            return status(ledger.enter(inventory.order(id).orElseThrow().order()));
        } else if (outcome instanceof Outcome.Held held) {
            return new Status(id, State.HELD, held.expiresAt());
        } else if (outcome instanceof Outcome.Cancelled) {
            return new Status(id, State.CANCELLED);
        } else if (outcome instanceof Outcome.Expired) {
            return new Status(id, State.EXPIRED);
        }
        throw refusal(outcome);
    }

    private static Status status(Sale sale) {
        return new Status(sale.order().id(), sale.paid() ? State.PAID : State.OVERSOLD);
    }

    private static Refusal refusal(Outcome outcome) {
        if (outcome instanceof Outcome.UnknownOrder) {
            return new Refusal(HTTP_NOT_FOUND, "There is no order " + outcome.id());
        } else if (outcome instanceof Outcome.UnknownSku unknown) {
            return new Refusal(HTTP_NOT_FOUND, "There is no SKU " + String.join(", ", unknown.skus()));
        } else if (outcome instanceof Outcome.OutOfStock out) {
            String shortages = out.shortages().stream()
                    .map(shortage -> shortage.sku() + " has " + shortage.available() + " left")
                    .collect(joining(", "));
            return new Refusal(HTTP_CONFLICT, "Out of stock: " + shortages);
        }
        return new Refusal(HTTP_CONFLICT, "The order was refused: " + outcome);
    }
}

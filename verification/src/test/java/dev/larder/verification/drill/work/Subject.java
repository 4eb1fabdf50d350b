package dev.larder.verification.drill.work;

import dev.larder.verification.drill.history.Aftermath;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One client of the code that is drilled. */
public interface Subject extends AutoCloseable {

    /** Stores what the work starts from. Called on one client, before any other exists. */
    void prepare();

    List<Move> moves();

    /** Returns the turn of a further worker that only one client has. */
    default Optional<Consumer<Worker>> steward() {
        return Optional.empty();
    }

    /** Finishes what is left to do, and reads what Redis holds. Called on one client, after all others have ended. */
    Aftermath inspect(Worker worker);

    /** Returns how many reads a near cache has answered. */
    default long nearHits() {
        return 0;
    }

    @Override
    void close();
}

package dev.larder.inventory.internal.link;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Handoff;
import org.jspecify.annotations.Nullable;

/** One attempt at a request. Its batch's sender writes the result, and its caller reads it once it is finished. */
final class Ticket extends Handoff {

    private static final byte AGAIN = 'A';

    final OrderRequest request;
    final Deadline deadline;

    private byte @Nullable [] answer;
    private @Nullable RuntimeException failure;

    Ticket(OrderRequest request, Deadline deadline) {
        this.request = request;
        this.deadline = deadline;
    }

    /** With neither an answer nor a failure, the request did not run and is to be sent again. */
    void complete(byte @Nullable [] given, @Nullable RuntimeException thrown) {
        answer = given;
        failure = thrown;
        finish();
    }

    byte @Nullable [] result() {
        if (failure != null) {
            throw failure;
        }
        return answer == null || answer[0] == AGAIN ? null : answer;
    }
}

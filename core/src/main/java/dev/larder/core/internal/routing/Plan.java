package dev.larder.core.internal.routing;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tasks that carry out one of the user's commands, and how their answers make its reply. */
interface Plan {

    List<Task> tasks();

    /** Returns the raw reply once the tasks have ended, or throws. */
    @Nullable
    Object value();

    /** Several tasks, all of which must succeed. */
    record Gathered(List<Task> tasks, Supplier<@Nullable Object> gather) implements Plan {

        @Override
        public @Nullable Object value() {
            RuntimeException first = null;
            boolean wrote = false;
            for (Task task : tasks) {
                RuntimeException failure = task.failure();
                if (failure instanceof OutcomeUnknownException) {
                    throw failure;
                }
                first = first != null ? first : failure;
                wrote |= failure == null && !task.readOnly;
            }
            if (wrote && first instanceof NotSentException notSent) {
                throw new OutcomeUnknownException(
                        notSent.node(), "the command ran on other nodes, but not here: " + notSent.reason(), notSent);
            }
            if (first != null) {
                throw first;
            }
            return gather.get();
        }
    }
}

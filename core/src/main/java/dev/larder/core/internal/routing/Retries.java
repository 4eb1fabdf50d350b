package dev.larder.core.internal.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Chooses which tasks of a round go again. In a pipeline, a task must not run after a later one that touches the same
 * key, unless both only read; such a task keeps its failure. Redirected tasks go again together, so they keep their
 * order among themselves, but may overtake the rest.
 */
final class Retries {

    private final Keys touched = new Keys();
    private final Keys written = new Keys();

    private Retries() {}

    static List<Task> select(List<Task> tasks, boolean[] again, boolean ordered) {
        int first = 0;
        while (first < again.length && !again[first]) {
            first++;
        }
        if (first == again.length) {
            return List.of();
        }
        Retries ended = new Retries();
        Retries redirected = new Retries();
        List<Task> selected = new ArrayList<>();
        for (int i = again.length - 1; i >= first; i--) {
            Task task = tasks.get(i);
            boolean goes =
                    again[i] && !(ordered && (ended.overtook(task) || (!task.redirected && redirected.overtook(task))));
            if (goes) {
                selected.add(task);
            }
            if (ordered && (!goes || task.redirected)) {
                (goes ? redirected : ended).add(task);
            }
        }
        Collections.reverse(selected);
        return selected;
    }

    private boolean overtook(Task task) {
        return (task.readOnly ? written : touched).meet(task.keys);
    }

    private void add(Task task) {
        touched.add(task.keys);
        if (!task.readOnly) {
            written.add(task.keys);
        }
    }

    /** A set of keys, in which a command with no keys stands for all of them. */
    private static final class Keys {
        private final Set<ByteBuffer> some = new HashSet<>();
        private boolean all;

        void add(List<Object> keys) {
            all |= keys.isEmpty();
            keys.forEach(key -> some.add(bytes(key)));
        }

        boolean meet(List<Object> keys) {
            return all || (keys.isEmpty() ? !some.isEmpty() : keys.stream().anyMatch(key -> some.contains(bytes(key))));
        }

        private static ByteBuffer bytes(Object key) {
            return ByteBuffer.wrap(
                    key instanceof byte[] raw ? raw : key.toString().getBytes(UTF_8));
        }
    }
}

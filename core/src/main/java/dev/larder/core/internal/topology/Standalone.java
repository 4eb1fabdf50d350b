package dev.larder.core.internal.topology;

import dev.larder.core.spi.Node;
import java.util.List;

/** One server at a fixed address. */
record Standalone(Node node) implements Unpartitioned {

    @Override
    public Node nodeOf(int group) {
        return node;
    }

    @Override
    public List<Node> nodes() {
        return List.of(node);
    }
}

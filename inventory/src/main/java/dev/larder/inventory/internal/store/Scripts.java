package dev.larder.inventory.internal.store;

import dev.larder.core.Script;
import java.util.stream.Stream;

/** The scripts. Each file starts with its arguments and answers, and head.lua with what they all share. */
public final class Scripts {

    public static final Script<?> ORDERS = load("orders.lua");
    public static final Script<?> DEFINE = load("define.lua");
    public static final Script<?> AMEND = load("amend.lua");
    public static final Script<?> READ = load("read.lua");
    public static final Script<?> CONTROL = load("lag.lua", "control.lua");
    public static final Script<?> JOURNAL = load("lag.lua", "journal.lua");
    public static final Script<?> RECONCILE = load("reconcile.lua");

    private Scripts() {}

    private static Script<?> load(String... own) {
        Stream<String> shared = Stream.of("head.lua", "books.lua", "upkeep.lua", "commit.lua");
        return Script.fromResources(
                Scripts.class, Stream.concat(shared, Stream.of(own)).toList(), Script.RAW);
    }
}

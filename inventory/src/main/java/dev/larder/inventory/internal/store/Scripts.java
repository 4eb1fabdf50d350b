package dev.larder.inventory.internal.store;

import dev.larder.core.Script;
import java.util.ArrayList;
import java.util.List;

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
        List<String> files = new ArrayList<>(List.of("head.lua", "books.lua", "upkeep.lua"));
        files.addAll(List.of(own));
        files.add("commit.lua");
        return Script.fromResources(Scripts.class, files, Script.RAW);
    }
}

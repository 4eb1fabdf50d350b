package dev.larder.examples;

import dev.larder.examples.rebalance.RebalanceCommand;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs the example that {@code -Dexample} names, or else the first argument, or else the shop. */
public final class Launcher {

    private record Entry(String name, Consumer<String[]> main, String shows) {}

    private static final List<Entry> EXAMPLES = List.of(
            new Entry("shop", Shop::main, "a cached catalogue, a price change and a race for the last units"),
            new Entry("types", Types::main, "strings, lists, sets, sorted sets, hashes, a transaction and a pipeline"),
            new Entry("persistence", Persistence::main, "what survives a kill with nothing, with RDB and with AOF"),
            new Entry("sharding", Sharding::main, "each strategy's spread, and what moves when a shard joins"),
            new Entry("items", Items::main, "records cached as hashes, and cleared by prefix"),
            new Entry("banners", Banners::main, "a carousel in SQL, with a cached list for each category"),
            new Entry("flash-sale", FlashSale::main, "a bare Lua script beside Inventory, when replies are lost"),
            new Entry("server", Server::main, "the shop as a JSON service, with an SQL ledger"),
            new Entry("rebalance", RebalanceCommand::main, "a tool that moves your keys to a new layout of shards"));

    private Launcher() {}

    public static void main(String[] args) {
        String property = System.getProperty("example");
        if (property == null && args.length == 1 && List.of("-h", "--help").contains(args[0])) {
            System.out.print("Usage: java -jar larder-examples.jar [EXAMPLE] [--config FILE]\n" + list());
            return;
        }
        boolean named = property == null && args.length > 0 && !args[0].startsWith("-");
        String name = named ? args[0] : Objects.requireNonNullElse(property, "shop");
        Optional<Entry> example =
                EXAMPLES.stream().filter(entry -> entry.name().equals(name)).findFirst();
        if (example.isPresent()) {
            example.get().main().accept(Arrays.copyOfRange(args, named ? 1 : 0, args.length));
        } else {
            System.err.print("There is no example \"" + name + "\". These are the examples:\n" + list());
            System.exit(2);
        }
    }

    private static String list() {
        return EXAMPLES.stream()
                .map(entry -> "  %-13s%s%n".formatted(entry.name(), entry.shows()))
                .collect(Collectors.joining());
    }
}

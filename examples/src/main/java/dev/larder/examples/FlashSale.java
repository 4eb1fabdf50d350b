package dev.larder.examples;

import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.Redis;
import dev.larder.core.Script;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;

/** A bare Lua script beside {@link Inventory}. It breaks the network, so it always starts its own server. */
public final class FlashSale {

    private static final Script<Long> TAKE = Script.fromResource(FlashSale.class, "take.lua", Script.LONG);
    private static final String ROW = "%-12s%14s%8s%10s%8s%14s";

    private final Settings.FlashSale sale;
    private final FaultProxy proxy;
    private final Report report;

    private FlashSale(Settings.FlashSale sale, FaultProxy proxy, Report report) {
        this.sale = sale;
        this.proxy = proxy;
        this.report = report;
    }

    public static void main(String[] args) {
        Runner.launch(FlashSale::run, args);
    }

    static void run(Settings settings, Report report) {
        try (RedisServer server = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(Servers.local(settings, proxy.address()))) {
            new FlashSale(settings.flashSale(), proxy, report)
                    .compare(redis, Inventory.open(redis, "flash-sale", settings.inventory()));
        }
    }

    private void compare(Redis redis, Inventory inventory) {
        report.line("%d buyers for %d units, on a local server.", sale.buyers(), sale.units());
        report.line(ROW, "", "lost replies", "sold", "refused", "left", "vanished");
        int losses = Math.min(sale.lostReplies(), sale.buyers());

        redis.mset("stock:phone", String.valueOf(sale.units()), "stock:lamp", String.valueOf(sale.units()));
        long calm = race("Bare script", 0, buyer -> take(redis, "stock:phone"), () -> left(redis, "stock:phone"));
        race("Bare script", losses, buyer -> take(redis, "stock:lamp"), () -> left(redis, "stock:lamp"));

        inventory.define("phone", sale.units());
        inventory.cancel("warm-up"); // loads the script, so that the first reply to be cut is an order's
        long rough = race(
                "Inventory",
                losses,
                buyer -> inventory.deduct(Order.withId("order-" + buyer).line("phone", 1)) instanceof Outcome.Sold,
                () -> inventory.level("phone").available());

        report.line(
                "The script cannot tell a retry from a new order, and takes a second unit. Inventory knows the id.");
        report.check("the bare script is exact while every reply arrives", calm == 0);
        report.check("Inventory is exact although replies are lost", rough == 0);
    }

    private static boolean take(Redis redis, String stock) {
        try {
            return redis.run(TAKE, List.of(stock), List.of()) == 1;
        } catch (OutcomeUnknownException e) {
            // The buyer sees an error and clicks again. Do not copy this: the first attempt may have run.
            return redis.run(TAKE, List.of(stock), List.of()) == 1;
        }
    }

    private static long left(Redis redis, String stock) {
        return Long.parseLong(redis.get(stock));
    }

    /** The first buyers each lose a reply, and the others race. Returns the units that are neither sold nor left. */
    private long race(String title, int losses, IntPredicate buy, LongSupplier stock) {
        List<Boolean> answers = new ArrayList<>();
        for (int buyer = 0; buyer < losses; buyer++) {
            proxy.cutReplyTo("EVALSHA");
            answers.add(buy.test(buyer));
        }
        answers.addAll(Race.run(sale.buyers() - losses, buyer -> buy.test(losses + buyer)));

        int sold = Collections.frequency(answers, true);
        long left = stock.getAsLong();
        long vanished = sale.units() - sold - left;
        report.line(ROW, title, losses, sold, answers.size() - sold, left, vanished);
        return vanished;
    }
}

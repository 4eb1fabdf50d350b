package dev.larder.core;

import com.typesafe.config.ConfigFactory;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Threads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import redis.clients.jedis.HostAndPort;

final class Clients {

    /** Long enough that a busy machine causes no timeout. */
    static final Duration PATIENT = Duration.ofSeconds(30);

    /** For tests that wait for a timeout. */
    static final Duration BRIEF = Duration.ofMillis(700);

    private Clients() {}

    static RedisSettings.Builder to(HostAndPort address) {
        return RedisSettings.builder().nodes(address.toString()).timeout(PATIENT);
    }

    static RedisSettings.Builder to(Deployment deployment) {
        return RedisSettings.from(ConfigFactory.parseString(deployment.hocon())).toBuilder()
                .timeout(PATIENT);
    }

    static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Threads.platform().newThread(task).start();
        return task;
    }

    static NodeStats onlyNode(Redis redis) {
        return redis.stats().get(0);
    }
}

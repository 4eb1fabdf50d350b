package dev.larder.verification;

import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.testkit.Deployment;

final class Clients {

    private Clients() {}

    /** Connects from HOCON alone, with a timeout that a busy machine does not reach. */
    static Redis connect(Deployment deployment) {
        return Redis.connect(ConfigFactory.parseString(deployment.hocon() + "\ntimeout = 30s"));
    }
}

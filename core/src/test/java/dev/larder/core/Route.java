package dev.larder.core;

import redis.clients.jedis.HostAndPort;

/** The two ways that a command can take to its server, forced by settings. */
enum Route {
    POOLED("shared.enabled", false),
    SHARED("shared.direct-calls", 0);

    private final String key;
    private final String value;

    Route(String key, Object value) {
        this.key = key;
        this.value = value.toString();
    }

    RedisSettings.Builder to(HostAndPort address) {
        return Clients.to(address).set(key, value);
    }
}

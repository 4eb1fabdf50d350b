package dev.larder.testkit;

import java.util.List;

/** What differs between the kinds of deployment: how nodes find each other, and who decides which is a primary. */
interface Formation {
    /** The settings that lead a client to the nodes. */
    String hocon();

    /** The group's primary, as the deployment sees it now. It may be dead. */
    RedisServer primaryOf(List<RedisServer> group);

    /** Waits until another node has taken over, and returns it. */
    RedisServer awaitFailover(RedisServer oldPrimary);

    /** Has a replica take over from a primary that is alive. */
    void beginFailover(RedisServer primary, RedisServer replica);

    /** Waits until all nodes agree on their roles, and every replica follows its primary. */
    void awaitWhole();
}

package dev.larder.core.spi;

/**
 * Which life of which server a connection talks to, as read when the connection was opened. A client drops its
 * connections to a node as soon as it learns that this has changed.
 *
 * @param runId the server's {@code run_id}, which changes when it restarts
 * @param stamp a hash that changes when the server restarts and also when it is promoted from a replica, the two ways
 *     in which acknowledged writes get undone
 */
public record ServerId(String runId, long stamp) {}

package dev.larder.verification.drill.fault;

/** What can befall a client. All but interrupts need one in a JVM of its own. */
public enum ClientFault {
    INTERRUPTS,
    /** For up to twice a lease, and so for longer than every timeout. */
    CLIENT_FREEZE,
    CLIENT_KILL,
    /** The process halts between an update's commit and its invalidation. */
    DEATH_AFTER_COMMIT
}

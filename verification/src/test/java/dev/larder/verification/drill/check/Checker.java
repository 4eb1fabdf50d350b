package dev.larder.verification.drill.check;

/** The promises that a drill's history is held to. */
public enum Checker {
    /** No reply went to the wrong caller. */
    REPLIES,
    /** No write ran twice, none that was refused ran at all, and only a failover lost one that was acknowledged. */
    WRITES,
    /** No call outlived its deadline. */
    DEADLINES,
    /** Every failure was of a documented kind, and no interrupt was swallowed. */
    FAILURES,
    /** No cache read was staler than the design allows. */
    FRESHNESS,
    /** Stock is conserved, and the units that are gone are those that callers asked for. */
    CONSERVATION,
    /** An id took effect at most once, and only if a caller was told that it had or might have. */
    ONCE,
    /** Nothing that the inventory acknowledged was lost or contradicted. */
    DURABILITY,
    /** Nothing was oversold or refunded beyond its sale, and no customer passed a limit. */
    LIMITS,
    /** The journal replays to the final levels. */
    JOURNAL,
    /** The consumers got the whole journal, in order, and nothing else. */
    LEDGER,
    /** No thread or connection outlived its client. */
    LEAKS,
    /** Every client got back to work after every fault, and every kind of call succeeded. */
    PROGRESS;

    public Findings examine(Evidence evidence) {
        Findings findings = new Findings();
        switch (this) {
            case REPLIES -> new CommandChecks(evidence, findings).replies();
            case WRITES -> new CommandChecks(evidence, findings).writes();
            case DEADLINES -> new ClientChecks(evidence, findings).deadlines();
            case FAILURES -> new ClientChecks(evidence, findings).failures();
            case FRESHNESS -> new Freshness(evidence, findings).check();
            case CONSERVATION -> new OrderChecks(evidence, findings).conservation();
            case ONCE -> new OrderChecks(evidence, findings).once();
            case DURABILITY -> new OrderChecks(evidence, findings).durability();
            case LIMITS -> new JournalChecks(evidence, findings).limits();
            case JOURNAL -> new JournalChecks(evidence, findings).replay();
            case LEDGER -> new JournalChecks(evidence, findings).ledger();
            case LEAKS -> new ClientChecks(evidence, findings).leaks();
            case PROGRESS -> new ClientChecks(evidence, findings).progress();
        }
        return findings;
    }
}

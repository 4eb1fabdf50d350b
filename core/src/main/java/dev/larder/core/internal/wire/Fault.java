package dev.larder.core.internal.wire;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Why an attempt got no reply. One fault may end many calls and is usually retried, so it has no stack trace; a caller
 * that gives up makes its own exception from it.
 */
public final class Fault extends RuntimeException {

    /** What the fault says about the command and about trying again. */
    public enum Kind {
        /** Not sent; the same node may take it soon. */
        DELAYED,
        /** Not sent; only another node could take it. */
        UNREACHABLE,
        /** Not sent, and not worth trying again. */
        UNSENT,
        /** Not sent, because a new connection was rejected for a reason that the user must see: the cause. */
        REJECTED,
        /** Sent, so it may have run. */
        LOST
    }

    private final Kind kind;
    private final String reason;

    public Fault(Kind kind, String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    public Fault(Kind kind, String reason) {
        this(kind, reason, null);
    }

    /** Returns the fault of a caller that was interrupted before it sent anything. */
    public static Fault interrupted() {
        return new Fault(Kind.UNSENT, "the caller was interrupted");
    }

    /** Returns the fault of a call that the closing of the client found unsent. */
    public static Fault closed() {
        return new Fault(Kind.UNSENT, "the client was closed");
    }

    /** Returns whether a failure to open a connection will recur until the user changes something. */
    public static boolean isRejection(RuntimeException failure) {
        return failure instanceof JedisDataException || refusesCertificate(failure.getCause());
    }

    static boolean refusesCertificate(@Nullable Throwable failure) {
        return failure instanceof SSLHandshakeException && failure.getCause() instanceof CertificateException;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns what the user is to see. */
    public RuntimeException toException(String node) {
        if (kind == Kind.REJECTED && getCause() instanceof RuntimeException rejection) {
            return rejection;
        }
        return kind == Kind.LOST
                ? new OutcomeUnknownException(node, reason, getCause())
                : new NotSentException(node, reason, getCause());
    }

    /** Returns the words of the exception that began {@code failure}. */
    static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.getMessage() != null ? root.getMessage() : root.getClass().getSimpleName();
    }
}

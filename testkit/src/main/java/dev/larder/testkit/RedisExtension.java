package dev.larder.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests servers that the whole JVM shares, started on first use and flushed for each test. It fills parameters
 * of type {@link RedisServer}, and of type {@link Deployment} that are marked {@link Shared}.
 *
 * <p>Tests that use them must not run in parallel or close them. A test that kills a server or changes its settings
 * should start its own. The shared ones end with the JVM.
 */
public final class RedisExtension implements ParameterResolver {
    private static final Namespace FLUSHED = Namespace.create(RedisExtension.class);
    private static final Map<Deployment.Kind, Deployment> STARTED = new EnumMap<>(Deployment.Kind.class);

    /** Says which shared deployment a parameter wants. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Shared {
        /** The topology. */
        Deployment.Kind value();
    }

    /** For JUnit to call. */
    public RedisExtension() {}

    /** The shared server, flushed by this call. It is the one of the shared standalone deployment. */
    public static RedisServer server() {
        return deployment(Deployment.Kind.STANDALONE).servers().get(0);
    }

    /** The shared deployment of a kind, flushed by this call. Suits tests that take the kind as their parameter. */
    public static synchronized Deployment deployment(Deployment.Kind kind) {
        Deployment deployment = STARTED.computeIfAbsent(kind, Deployment::start);
        if (!deployment.processes().allMatch(RedisServer::isRunning)) {
            deployment.heal();
        }
        deployment.flushAll();
        return deployment;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return wantsServer(parameter) || parameter.isAnnotated(Shared.class);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Deployment.Kind kind =
                parameter.findAnnotation(Shared.class).map(Shared::value).orElse(Deployment.Kind.STANDALONE);
        // Once for each test, so that what a @BeforeEach method wrote is still there for the test itself.
        Deployment deployment = context.getTestMethod().isEmpty()
                ? deployment(kind)
                : context.getStore(FLUSHED)
                        .getOrComputeIfAbsent(kind, key -> new Loan(deployment(key)), Loan.class)
                        .deployment();
        return wantsServer(parameter) ? deployment.primaries().get(0) : deployment;
    }

    private static boolean wantsServer(ParameterContext parameter) {
        return parameter.getParameter().getType() == RedisServer.class;
    }

    /** Hides the deployment from the store, which would close it after the test. */
    private record Loan(Deployment deployment) {}
}

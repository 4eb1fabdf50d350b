package dev.larder.cache.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.Arrays;
import java.util.Currency;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Tells which types can be shared between callers, because nothing that is reachable from a value can change. */
public final class Immutability {

    private static final Set<Class<?>> KNOWN = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            URI.class,
            Currency.class,
            Locale.class);

    private final Set<Class<?>> visited = new HashSet<>();

    private Immutability() {}

    /** Returns true only if it is certain. Collections and arrays never qualify, since they are decoded as mutable. */
    public static boolean isDeep(Type type) {
        return new Immutability().holds(type);
    }

    private boolean holds(Type type) {
        if (type instanceof ParameterizedType generic) {
            return generic.getRawType() == Optional.class && holds(generic.getActualTypeArguments()[0]);
        }
        if (!(type instanceof Class<?> raw) || raw.isArray()) {
            return false;
        }
        if (raw.isPrimitive() || raw.isEnum() || KNOWN.contains(raw) || isTime(raw) || !visited.add(raw)) {
            return true;
        }
        if (raw.isSealed()) {
            return hasImmutableFields(raw)
                    && Arrays.stream(raw.getPermittedSubclasses()).allMatch(this::holds);
        }
        return Modifier.isFinal(raw.getModifiers()) && hasImmutableFields(raw);
    }

    private boolean hasImmutableFields(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            if (!Modifier.isStatic(modifiers) && !(Modifier.isFinal(modifiers) && holds(field.getGenericType()))) {
                return false;
            }
        }
        return type.getSuperclass() == null || hasImmutableFields(type.getSuperclass());
    }

    private static boolean isTime(Class<?> type) {
        return type.getPackageName().equals("java.time") && !type.isInterface();
    }
}

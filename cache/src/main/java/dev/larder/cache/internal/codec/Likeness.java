package dev.larder.cache.internal.codec;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with its decoded copy, so that one which JSON changes is not stored: a {@code Long} in an
 * {@code Object} that comes back as an {@code Integer}, a subclass that comes back as its parent, or a field whose getter
 * computes something else.
 *
 * <p>{@code equals} cannot tell, since classes often lack it or compare only an id. Where the user has told Jackson what
 * to do, with a mapper or annotations, contents may differ on purpose, and only classes are compared.
 */
final class Likeness {

    private record Shape(List<Field> fields, boolean annotated) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return shapeOf(type);
        }
    };

    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private Likeness() {}

    /** Throws an {@code IllegalArgumentException} that names the first difference, if there is one. */
    static void require(Object value, Object copy, boolean sameContents) {
        new Likeness().compare(value, copy, "The value", sameContents);
    }

    /** Looks only at what the copy has, since touching a collection that was left out could make an ORM fetch it. */
    @SuppressWarnings("ReferenceEquality") // An enum constant is its own copy.
    private void compare(@Nullable Object value, @Nullable Object copy, Object place, boolean sameContents) {
        if (value == null || copy == null || value == copy) {
            return;
        }
        if (value instanceof Map<?, ?> map && copy instanceof Map<?, ?> other) {
            compareEntries(map, other, place, sameContents);
        } else if (value instanceof Collection<?> items && copy instanceof Collection<?> others) {
            compareItems(items, others, place, sameContents);
        } else if (value instanceof Object[] items && copy instanceof Object[] others) {
            compareItems(Arrays.asList(items), Arrays.asList(others), place, sameContents);
        } else if (value instanceof Optional<?> optional && copy instanceof Optional<?> other) {
            compare(optional.orElse(null), other.orElse(null), place, sameContents);
        } else if (isScalar(copy) && copy.equals(value)) {
            return; // Also a Date that JDBC supplied as a Timestamp.
        } else if (value.getClass() != copy.getClass() && !(value instanceof Date && copy instanceof Date)) {
            throw changed(
                    place,
                    "holds a " + value.getClass().getName() + " that would come back as a "
                            + copy.getClass().getName() + "; declare its exact type, or use @JsonTypeInfo with names");
        } else if (!isScalar(copy)) {
            compareFields(value, copy, sameContents);
        } else if (sameContents) {
            throw changed(place, "would come back with other contents; does a getter, setter or comparator change it?");
        }
    }

    private void compareEntries(Map<?, ?> map, Map<?, ?> other, Object place, boolean sameContents) {
        if (other.isEmpty() || map.size() != other.size()) {
            return;
        }
        map.forEach((key, value) -> {
            if (!other.containsKey(key)) {
                throw changed(place, "has a key that would not come back equal; declare the exact type of its keys");
            }
            compare(value, other.get(key), place, sameContents);
        });
    }

    private void compareItems(Collection<?> items, Collection<?> others, Object place, boolean sameContents) {
        boolean ordered = others instanceof List || others instanceof LinkedHashSet || others instanceof SortedSet;
        if (ordered && !others.isEmpty() && items.size() == others.size()) {
            Iterator<?> copies = others.iterator();
            items.forEach(item -> compare(item, copies.next(), place, sameContents));
        }
    }

    private void compareFields(Object value, Object copy, boolean sameContents) {
        Shape shape = SHAPES.get(value.getClass());
        if (shape.fields().isEmpty() || !visited.add(copy)) {
            return;
        }
        for (Field field : shape.fields()) {
            try {
                compare(field.get(value), field.get(copy), field, sameContents && !shape.annotated());
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("The field was made accessible", e);
            }
        }
    }

    private static boolean isScalar(Object value) {
        return value instanceof String
                || value instanceof Boolean
                || value instanceof Date
                || (value instanceof Number && value instanceof Comparable);
    }

    private static IllegalArgumentException changed(Object place, String how) {
        return new IllegalArgumentException(place + " " + how);
    }

    private static Shape shapeOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        List<AnnotatedElement> parts = new ArrayList<>();
        for (Class<?> level = type; level != null && !isBuiltIn(level); level = level.getSuperclass()) {
            Collections.addAll(fields, level.getDeclaredFields());
            Collections.addAll(parts, level.getDeclaredMethods());
            Collections.addAll(parts, level.getDeclaredConstructors());
            parts.add(level);
        }
        parts.addAll(fields);
        fields.removeIf(field -> Modifier.isStatic(field.getModifiers())
                || Modifier.isTransient(field.getModifiers())
                || !field.trySetAccessible());
        return new Shape(
                fields,
                parts.stream()
                        .flatMap(part -> Arrays.stream(part.getAnnotations()))
                        .anyMatch(annotation ->
                                annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class)));
    }

    /** Jackson has code of its own for these, and their fields are no guide to what it keeps. */
    private static boolean isBuiltIn(Class<?> type) {
        return type.getName().startsWith("java.") || type.getName().startsWith("tools.jackson.");
    }
}

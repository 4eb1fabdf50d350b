package dev.larder.cache;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both layouts, with and without the near cache. */
enum Variant {
    STRING(false, false),
    HASH(true, false),
    STRING_NEAR(false, true),
    HASH_NEAR(true, true);

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(Variant.class)
    @interface Each {}

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(
            value = Variant.class,
            names = {"STRING_NEAR", "HASH_NEAR"})
    @interface EachNear {}

    final boolean hash;
    final boolean near;

    Variant(boolean hash, boolean near) {
        this.hash = hash;
        this.near = near;
    }

    <K, V> CacheBuilder<K, V> apply(CacheBuilder<K, V> builder) {
        return (hash ? builder.hashLayout() : builder).nearCache(near ? 1000 : 0);
    }
}

package dev.larder.cache.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.larder.cache.Codec;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** JSON of one declared type. Every property is always written, so one that is missing proves the entry out of date. */
public final class JsonCodec<V> implements Codec<V> {

    /** Where Jackson's defaults would hand back something other than what was stored, this mapper departs from them. */
    private static final JsonMapper FAITHFUL = strict(JsonMapper.builder()
            .changeDefaultVisibility(visibility -> visibility.withFieldVisibility(Visibility.ANY))
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS, MapperFeature.PROPAGATE_TRANSIENT_MARKER)
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE, DateTimeFeature.NORMALIZE_DESERIALIZED_ZONE_ID)
            .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .addModule(Timestamps.module())
            .addModule(new SimpleModule("ordered-sets").addAbstractTypeMapping(Set.class, LinkedHashSet.class)));

    private final JavaType type;
    private final ObjectReader reader;
    private final ObjectWriter writer;
    private final boolean customMapper;

    /** Uses a copy of {@code custom}, if there is one. */
    public JsonCodec(Type type, @Nullable JsonMapper custom) {
        JsonMapper mapper = custom == null ? FAITHFUL : strict(custom.rebuild());
        this.type = mapper.constructType(type);
        this.reader = mapper.readerFor(this.type);
        this.writer = mapper.writerFor(this.type);
        this.customMapper = custom != null;
    }

    /** Returns false for a type that is sure not to be written as a JSON object. */
    public boolean mayWriteObjects() {
        return type.isMapLikeType()
                || !(type.isContainerType()
                        || type.isEnumType()
                        || type.getRawClass().getName().startsWith("java."));
    }

    /** Throws if the value would not come back as it is, so that a hit never differs from a miss. */
    @Override
    public byte[] encode(V value) {
        byte[] json = writer.writeValueAsBytes(value);
        Likeness.require(value, decode(json), !customMapper);
        return json;
    }

    @Override
    public V decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    @Override
    public V decode(byte[] bytes, int offset, int length) {
        return reader.readValue(bytes, offset, length);
    }

    private static JsonMapper strict(JsonMapper.Builder builder) {
        return builder.deactivateDefaultTyping()
                .annotationIntrospector(
                        new AnnotationIntrospectorPair(new WriteEverything(), builder.annotationIntrospector()))
                .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                .addModule(new SimpleModule("whole-beans").setDeserializerModifier(new WholeBeans()))
                .build();
    }

    private static final class WriteEverything extends NopAnnotationIntrospector {
        @Override
        public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated member) {
            return JsonInclude.Value.construct(JsonInclude.Include.ALWAYS, JsonInclude.Include.ALWAYS);
        }
    }
}

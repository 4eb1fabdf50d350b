package dev.larder.cache.internal.codec;

import java.sql.Timestamp;
import java.time.Instant;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Keeps all of a JDBC {@link Timestamp}, which Jackson would cut to milliseconds. */
final class Timestamps {

    private Timestamps() {}

    static JacksonModule module() {
        return new SimpleModule("timestamps")
                .addSerializer(Timestamp.class, new Writer())
                .addDeserializer(Timestamp.class, new Reader());
    }

    private static final class Writer extends ValueSerializer<Timestamp> {

        /** A property that is declared as a {@link Date} is read as one, perhaps with a pattern of its own. */
        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return property != null && property.getType().hasRawClass(Date.class)
                    ? context.findPrimaryPropertySerializer(Date.class, property)
                    : this;
        }

        @Override
        public void serialize(Timestamp value, JsonGenerator out, SerializationContext context) {
            out.writeString(value.toInstant().toString());
        }
    }

    private static final class Reader extends ValueDeserializer<Timestamp> {

        @Override
        public Timestamp deserialize(JsonParser in, DeserializationContext context) {
            return Timestamp.from(Instant.parse(in.getString()));
        }
    }
}

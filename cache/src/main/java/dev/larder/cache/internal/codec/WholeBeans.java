package dev.larder.cache.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.util.NameTransformer;
import tools.jackson.databind.util.TokenBuffer;

/**
 * Refuses JSON that lacks a property which a bean takes through a setter or field. Jackson can insist only on the
 * parameters of a constructor, and would leave the others at their defaults.
 */
final class WholeBeans extends ValueDeserializerModifier {

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> deserializer) {
        if (!(deserializer instanceof BeanDeserializerBase standard)) {
            return deserializer;
        }
        AnnotationIntrospector annotations = config.getAnnotationIntrospector();
        Set<String> required = new HashSet<>();
        for (BeanPropertyDefinition property : bean.get().findProperties()) {
            if (standard.hasProperty(property.getName())
                    && !property.hasConstructorParameter()
                    && property.couldSerialize()
                    && property.findReferenceType() == null
                    && annotations.findUnwrappingNameTransformer(config, property.getAccessor()) == null) {
                required.add(property.getName());
            }
        }
        JsonTypeInfo.Value typeId = annotations.findPolymorphicTypeInfo(config, bean.getClassInfo());
        if (typeId != null) {
            required.remove(typeId.getPropertyName()); // Jackson takes it out before the bean is read.
        }
        return required.isEmpty() ? deserializer : new Checked(deserializer, required);
    }

    private static final class Checked extends DelegatingDeserializer {
        private final Set<String> required;

        Checked(ValueDeserializer<?> delegate, Set<String> required) {
            super(delegate);
            this.required = required;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
            return new Checked(delegate, required);
        }

        /** An unwrapped bean's properties are mixed with its parent's, under other names. */
        @Override
        @SuppressWarnings("unchecked")
        public ValueDeserializer<Object> unwrappingDeserializer(DeserializationContext context, NameTransformer names) {
            return (ValueDeserializer<Object>) _delegatee.unwrappingDeserializer(context, names);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            JsonToken token = in.isExpectedStartObjectToken() ? in.nextToken() : in.currentToken();
            if (token != JsonToken.PROPERTY_NAME && token != JsonToken.END_OBJECT) {
                return super.deserialize(in, context);
            }
            Set<String> missing = new HashSet<>(required);
            TokenBuffer copy = context.bufferForInputBuffering(in);
            copy.writeStartObject();
            for (; token == JsonToken.PROPERTY_NAME; token = in.nextToken()) {
                missing.remove(in.currentName());
                copy.copyCurrentStructure(in);
            }
            copy.writeEndObject();
            if (!missing.isEmpty()) {
                return context.reportInputMismatch(
                        this, "%s lacks %s", handledType().getName(), missing);
            }
            return super.deserialize(copy.asParserOnFirstToken(context), context);
        }
    }
}

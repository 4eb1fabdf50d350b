package dev.larder.examples.service;

import dev.larder.examples.support.Text;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A JSON object from a client. Whatever is wrong with it is an {@code IllegalArgumentException} that names the field. */
final class Fields {

    private final JsonNode object;

    /** Accepts an object that has no fields but {@code names}. */
    Fields(JsonNode object, String... names) {
        List<String> known = List.of(names);
        require(object.isObject(), "Expected a JSON object with the fields " + known);
        for (String name : object.propertyNames()) {
            require(known.contains(name), name + " is not one of the fields " + known);
        }
        this.object = object;
    }

    String text(String name) {
        require(object.path(name).isString(), name + " must be a string");
        return Text.check(name, object.path(name).stringValue());
    }

    long number(String name) {
        JsonNode value = object.path(name);
        require(value.isIntegralNumber() && value.canConvertToLong(), name + " must be a whole number");
        return value.longValue();
    }

    List<Fields> objects(String name, String... names) {
        JsonNode array = object.path(name);
        require(array.isArray() && !array.isEmpty(), name + " must be an array that is not empty");
        return array.valueStream().map(item -> new Fields(item, names)).toList();
    }

    private static void require(boolean valid, String reason) {
        if (!valid) {
            throw new IllegalArgumentException(reason);
        }
    }
}

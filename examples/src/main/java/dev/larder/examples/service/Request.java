package dev.larder.examples.service;

import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.larder.examples.support.Text;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** What a client sent. A part that is malformed is an {@code IllegalArgumentException}. */
record Request(HttpExchange exchange, MatchResult route) {

    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** Returns the part of the path that stands where the route has a placeholder. */
    String segment(String name) {
        return Text.check(name, URLDecoder.decode(route.group(1).replace("+", "%2B"), UTF_8));
    }

    /** Returns that part as a number. */
    long id() {
        return number("id", segment("id"));
    }

    /** Returns every value of a query parameter. */
    List<String> parameters(String name) {
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        return Arrays.stream(query.split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .toList();
    }

    String parameter(String name, String otherwise) {
        return parameters(name).stream().findFirst().orElse(otherwise);
    }

    long parameter(String name, long otherwise) {
        return number(name, parameter(name, Long.toString(otherwise)));
    }

    /** Returns the body, which is a JSON object with no fields but {@code names}. */
    Fields body(String... names) throws IOException {
        byte[] bytes = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
        if (bytes.length > MAX_BODY_BYTES) {
            throw new Refusal(HTTP_ENTITY_TOO_LARGE, "The body must not exceed " + MAX_BODY_BYTES + " bytes");
        }
        try {
            return new Fields(JSON.readTree(bytes), names);
        } catch (JacksonException e) {
            throw new IllegalArgumentException("The body is not JSON: " + e.getOriginalMessage(), e);
        }
    }

    static long number(String name, String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " must be a whole number, not " + text, e);
        }
    }
}

package dev.larder.cache.internal.entry;

import dev.larder.cache.internal.support.Utf8;
import dev.larder.core.spi.Request;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A hash: the header in the field {@code @entry}, and one field for each property of a payload that is a JSON object.
 *
 * <p>A field holds its property's JSON, except that text goes without quotes unless it would then read as JSON: so
 * {@code Phone} is text, {@code 59} is a number, and {@code "59"} is text again. A name that starts with {@code @} gets
 * a second one.
 */
public final class HashLayout implements Layout {

    private static final byte[] HEADER_FIELD = Utf8.bytes("@entry");
    private static final Pattern JSON_WORD = Pattern.compile("true|false|null|-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public String redisType() {
        return "hash";
    }

    @Override
    public boolean readsMany() {
        return false;
    }

    @Override
    public Request read(List<Key> keys) {
        return Request.of(new CommandArguments(Command.HGETALL).key(keys.get(0)));
    }

    @Override
    public Entry parse(@Nullable Object reply) {
        if (!(reply instanceof List<?> fields) || fields.isEmpty()) {
            return Entry.NOTHING;
        }
        Header header = null;
        long size = 0;
        ByteArrayOutputStream json = new ByteArrayOutputStream(256);
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), json)) {
            out.writeStartObject();
            for (int i = 0; i < fields.size(); i += 2) {
                byte[] name = (byte[]) fields.get(i);
                byte[] value = (byte[]) fields.get(i + 1);
                if (Arrays.equals(name, HEADER_FIELD)) {
                    header = Header.parse(value);
                } else {
                    size += name.length + value.length;
                    writeProperty(out, Utf8.text(name), Utf8.text(value));
                }
            }
            out.writeEndObject();
        }
        return Entry.of(fields, header, size, new Payload(json.toByteArray(), 0));
    }

    @Override
    public List<byte[]> format(Header header, Payload payload) {
        List<byte[]> fields = payload.isAbsent() ? new ArrayList<>() : fieldsOf(payload);
        long size = fields.stream().mapToLong(part -> part.length).sum();
        fields.add(HEADER_FIELD);
        fields.add(header.format(size));
        return fields;
    }

    private static void writeProperty(JsonGenerator out, String name, String value) {
        out.writeName(name.startsWith("@") ? name.substring(1) : name);
        if (readsAsJson(value)) {
            out.writeRawValue(value);
        } else {
            out.writeString(value);
        }
    }

    private static List<byte[]> fieldsOf(Payload payload) {
        List<byte[]> fields = new ArrayList<>();
        try (JsonParser in =
                JSON.createParser(ObjectReadContext.empty(), payload.bytes(), payload.offset(), payload.length())) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("The hash layout needs a value that is encoded as a JSON object");
            }
            for (String name = in.nextName(); name != null; name = in.nextName()) {
                fields.add(Utf8.encode(name.startsWith("@") ? "@" + name : name, "A property's name"));
                fields.add(nextValue(in, payload));
            }
        }
        return fields;
    }

    private static byte[] nextValue(JsonParser in, Payload payload) {
        JsonToken token = in.nextToken();
        int start = payload.offset() + (int) in.currentTokenLocation().getByteOffset();
        if (token.isScalarValue()) {
            String text = in.getString();
            if (token != JsonToken.VALUE_STRING || (!readsAsJson(text) && Utf8.canEncode(text))) {
                return Utf8.bytes(text);
            }
        }
        in.skipChildren();
        int end = payload.offset() + (int) in.currentLocation().getByteOffset();
        return Arrays.copyOfRange(payload.bytes(), start, end);
    }

    private static boolean readsAsJson(String text) {
        if (text.isEmpty()) {
            return false;
        }
        char first = text.charAt(0);
        return "\"{[".indexOf(first) >= 0
                || ("tfn-0123456789".indexOf(first) >= 0
                        && JSON_WORD.matcher(text).matches());
    }
}

package dev.larder.inventory.internal.link;

import dev.larder.inventory.internal.store.Layout;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one script call is about.
 *
 * @param skus fields of the stock hash, which the script reads in one command
 * @param records fields of the records hash, likewise
 * @param rest the script's own arguments
 */
public record Arguments(List<byte[]> skus, List<byte[]> records, List<byte[]> rest) {

    /** Returns arguments that name no fields. */
    public static Arguments of(String... rest) {
        return new Arguments(
                List.of(), List.of(), Stream.of(rest).map(Layout::bytes).toList());
    }

    public Arguments withSkus(List<String> names) {
        return new Arguments(names.stream().map(Layout::bytes).toList(), records, rest);
    }

    public Arguments withRecords(List<byte[]> fields) {
        return new Arguments(skus, fields, rest);
    }

    public Arguments plus(List<byte[]> more) {
        return new Arguments(
                skus, records, Stream.concat(rest.stream(), more.stream()).toList());
    }
}

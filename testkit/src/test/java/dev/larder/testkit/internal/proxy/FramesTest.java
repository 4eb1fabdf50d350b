package dev.larder.testkit.internal.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final List<String> VALUES = List.of(
            "+OK\r\n",
            "-ERR a-1\r\n",
            ":-7\r\n",
            "$-1\r\n",
            "$0\r\n\r\n",
            "$4\r\n*1\r\n\r\n",
            "*-1\r\n",
            "*0\r\n",
            "*2\r\n*1\r\n:1\r\n$1\r\nx\r\n",
            "%1\r\n+k\r\n_\r\n",
            "|1\r\n+k\r\n#t\r\n,1.5\r\n",
            ">2\r\n+invalidate\r\n_\r\n");

    @Test
    void valuesEndInTheSamePlacesWhateverTheSizeOfTheReads() {
        String stream = String.join("", VALUES);
        byte[] bytes = stream.getBytes(US_ASCII);
        for (int size = 1; size <= bytes.length; size++) {
            Frames frames = new Frames();
            List<String> found = new ArrayList<>();
            int start = 0;
            for (int from = 0; from < bytes.length; from += size) {
                int to = Math.min(from + size, bytes.length);
                for (int end = frames.nextEnd(bytes, from, to); end >= 0; end = frames.nextEnd(bytes, end, to)) {
                    found.add(stream.substring(start, end));
                    assertThat(frames.wasPush()).isEqualTo(bytes[start] == '>');
                    start = end;
                }
            }
            assertThat(found).isEqualTo(VALUES);
        }
    }

    @Test
    void otherProtocolsPassReadByRead() {
        byte[] tls = {0x16, 0x03, '*', '9', '\r', '\n'};
        Frames frames = new Frames();
        assertThat(frames.nextEnd(tls, 0, 2)).isEqualTo(2);
        assertThat(frames.nextEnd(tls, 2, 6)).isEqualTo(6);
    }
}

package dev.larder.benchmarks.harness;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** What one fork measured: calls (or a job's items) a second, then microseconds and bytes for each call. */
public record Sample(
        String contender, double rate, double p50, double p99, double bytes, double clientCpu, double redisCpu) {

    public static Sample parse(String line) {
        String[] fields = line.split("\t", -1);
        double[] numbers =
                Arrays.stream(fields).skip(1).mapToDouble(Double::parseDouble).toArray();
        return new Sample(fields[0], numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]);
    }

    public String toLine() {
        return contender + "\t"
                + DoubleStream.of(rate, p50, p99, bytes, clientCpu, redisCpu)
                        .mapToObj(String::valueOf)
                        .collect(Collectors.joining("\t"));
    }
}

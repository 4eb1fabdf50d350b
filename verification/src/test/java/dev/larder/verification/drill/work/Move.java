package dev.larder.verification.drill.work;

import java.util.function.Consumer;

/** Something that a worker may do next, and its share of the choices. */
public record Move(int weight, Consumer<Worker> action) {}

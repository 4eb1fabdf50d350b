package dev.larder.examples.carousel;

/** A slide of a category's carousel, which shows its slides in order of {@code position}. */
public record Banner(long id, String category, String title, long position) {}

package dev.larder.examples.catalogue;

/** A row of the catalogue. The inventory knows it by its {@code sku}. */
public record Product(long id, String sku, String name, long priceCents) {}

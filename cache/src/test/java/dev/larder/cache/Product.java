package dev.larder.cache;

record Product(long id, String name, long price) {

    static Product priced(long id, long price) {
        return new Product(id, "Phone " + id, price);
    }
}

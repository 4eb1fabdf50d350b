package dev.larder.examples.service;

/** A request that is answered with a 4xx status, and with the message as its reason. */
final class Refusal extends RuntimeException {

    private final int status;

    Refusal(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}

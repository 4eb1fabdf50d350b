package dev.larder.inventory;

/**
 * Redis has lost acknowledged changes to an inventory, which answers nothing about orders until {@link
 * Inventory#reconcile} has finished. The call that threw this changed nothing.
 */
public final class InventoryHaltedException extends IllegalStateException {

    /**
     * Makes the exception.
     *
     * @param inventory the inventory's name
     */
    public InventoryHaltedException(String inventory) {
        super("Inventory \"" + inventory + "\" is halted: Redis lost acknowledged changes (a restart from an old"
                + " snapshot, a lagging replica promoted, or a flush), or reconciling has not finished."
                + " Call reconcile with the shop's own records.");
    }
}

package dev.larder.inventory.internal.sale;

import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Names;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.InventorySettings;
import dev.larder.inventory.internal.link.Witness;
import dev.larder.inventory.internal.store.Checks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The inventories that one client has opened, so that its callers share batches and what they have witnessed. */
public final class Inventories {

    private final Map<String, Witness> witnesses = new ConcurrentHashMap<>();
    private final Map<Key, RedisInventory> opened = new ConcurrentHashMap<>();

    private record Key(String name, InventorySettings settings) {}

    private Inventories() {}

    public static Inventory open(Gateway gateway, String name, InventorySettings settings) {
        Checks.text("inventory name", Names.check("inventory", name));
        Inventories all = gateway.shared(Inventories.class, Inventories::new);
        Witness witness = all.witnesses.computeIfAbsent(name, key -> new Witness());
        RedisInventory inventory = all.opened.computeIfAbsent(
                new Key(name, settings), key -> new RedisInventory(gateway, name, settings, witness));
        inventory.open();
        return inventory;
    }
}

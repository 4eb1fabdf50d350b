package dev.larder.core.spi;

/** Adds a value of the {@code topology} setting. Found through {@link java.util.ServiceLoader}. */
public interface TopologyProvider {

    /** Returns the value of {@code topology} that chooses this provider. */
    String name();

    /** Returns the name of this provider's section under {@code larder.redis}. */
    String section();

    /**
     * Reads the section, reporting what is wrong to {@code settings} rather than throwing. The result is used only if
     * no setting was wrong.
     */
    Topology.Factory configure(SettingsReader settings);
}

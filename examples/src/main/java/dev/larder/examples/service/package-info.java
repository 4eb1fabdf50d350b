/** The shop as a JSON service: its routes, its checkout and its SQL ledger. */
@NullMarked
package dev.larder.examples.service;

import org.jspecify.annotations.NullMarked;

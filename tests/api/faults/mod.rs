//! Races, outages and the simulation.

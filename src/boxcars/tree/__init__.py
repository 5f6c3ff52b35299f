"""The one tree that every language lowers to, and what its operators do to plain values."""

package assay.worker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

/** Takes JUnit down its usual paths before any answer arrives. */
final class Rehearsal {
    @Test
    void passes() {
        assertThrows(NumberFormatException.class, () -> Integer.parseInt("x"));
    }

    @Test
    void fails() {
        assertEquals(1, 2);
    }
}

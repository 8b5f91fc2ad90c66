#include "../support/support.h"

#include "time/measure/shape.h"

#include <sys/stat.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static void a_missing_driver_and_a_forbidden_one_get_different_cures(void **state)
{
    char *node = arena_string(*state, "/tmp/dsbench-kfd-XXXXXX");
    close(mkstemp(node));
    Error error;
    const DriverNodes nodes = {node, "/absent/dxg"};
    assert_string_equal(device_driver_node(nodes, &error), node);
    assert_string_equal(device_driver_node((DriverNodes){"/absent/kfd", node}, &error), node);

    /* Root may open anything, so it asks as somebody else; anyone else takes the permission away.
     */
    const bool root = getuid() == 0;
    assert_int_equal(root ? setresuid(NOBODY, NOBODY, 0) : chmod(node, 0), 0);
    const bool allowed = device_driver_node(nodes, &error) != NULL;
    assert_int_equal(root ? setresuid(0, 0, 0) : 0, 0);
    unlink(node);
    assert_false(allowed);
    assert_contains(error.message, "usermod -aG render");

    assert_null(device_driver_node(nodes, &error));
    assert_int_equal(error.status, EXIT_UNUSABLE);
    assert_contains(error.message, "amdgpu driver");
}

static void check_shapes(Arena *arena, const Machine *machine)
{
    Error error;
    const Device device = {.cus = 40, .lds_per_group = machine->target.family->lds_bytes};
    const uint32_t units = shape_units(&device, machine);
    for (uint32_t waves = 4; waves <= 32; waves += 4) {
        Case item = {
            sequence_parse(arena, "ds_read_b128", &error), NULL, {.stride = 16, .waves = waves}};
        Shape shape;
        assert_true(shape_fit(&device, machine, &item, &shape, &error));
        assert_int_equal(shape.groups * shape.group_size, units * waves * machine->wave_size);
        assert_int_equal(shape.lds_bytes * (shape.groups / units), machine_lds_bytes(machine));
        assert_true(shape.lds_bytes <= device.lds_per_group && shape.group_size <= 1024);
    }
}

static void the_groups_of_a_unit_fill_its_lds_exactly(void **state)
{
    LIST_EACH (target, &listed_targets) {
        for (uint32_t wave_size = 32; wave_size <= 64; wave_size += 32) {
            for (Mode mode = MODE_CU; mode <= MODE_WGP; mode++) {
                Machine machine;
                Error error;
                if (machine_make(target, wave_size, mode, &machine, &error)) {
                    check_shapes(*state, &machine);
                }
            }
        }
    }
}

static void targets_match_by_processor_and_siblings_by_family(void **state)
{
    Target listed = {0};
    Target sibling = {0};
    assert_true(target_find(target_processor(*state, "GFX942:sramecc+:xnack-"), &listed));
    assert_string_equal(listed.name, "gfx942");
    assert_true(target_find("gfx1030", &listed) && target_find("gfx1037", &sibling));
    assert_ptr_equal(sibling.family, listed.family);
    assert_false(target_find("gfx1310", &sibling) || target_find("gfx803", &sibling) ||
                 target_find("gfx103", &sibling));
    assert_int_equal(target_generation("gfx90a"), 9);
    assert_int_equal(target_generation("gfx900; rm"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_missing_driver_and_a_forbidden_one_get_different_cures),
        TEST(the_groups_of_a_unit_fill_its_lds_exactly),
        TEST(targets_match_by_processor_and_siblings_by_family)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

"""A whole kernel around some lines of assembly."""


def assembly(body, target="gfx942", name="k", descriptor="", after="", lds=16384):
    if target in ("gfx90a", "gfx942", "gfx950"):
        descriptor += "\n.amdhsa_accum_offset 8"
    elif not target.startswith("gfx9"):
        descriptor += "\n.amdhsa_wavefront_size32 1"
    return f""".amdgcn_target "amdgcn-amd-amdhsa--{target}"
.text
.globl {name}
.p2align 8
.type {name},@function
{name}:
{body}
s_endpgm
.L{name}_end:
.size {name}, .L{name}_end-{name}
{after}
.rodata
.p2align 6
.amdhsa_kernel {name}
.amdhsa_group_segment_fixed_size {lds}
.amdhsa_next_free_vgpr 64
.amdhsa_next_free_sgpr 16
{descriptor}
.end_amdhsa_kernel
"""

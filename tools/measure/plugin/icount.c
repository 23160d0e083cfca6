// A QEMU plugin that adds up the instructions of every block that runs. Debian ships no header for plugins.
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

struct block;
size_t qemu_plugin_tb_n_insns(struct block *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);

int qemu_plugin_version = 1;
static atomic_ullong count;

static void add(unsigned cpu, void *length) { atomic_fetch_add_explicit(&count, (uintptr_t)length, memory_order_relaxed); }

static void watch(uint64_t plugin, struct block *block) {
	qemu_plugin_register_vcpu_tb_exec_cb(block, add, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t plugin, void *unused) { fprintf(stderr, "insns %llu\n", atomic_load(&count)); }

int qemu_plugin_install(uint64_t plugin, void *info, int argc, char **argv) {
	qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch);
	qemu_plugin_register_atexit_cb(plugin, report, NULL);
	return 0;
}

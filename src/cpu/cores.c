/* How many cores this process may keep busy. More threads than its quota only get throttled. */
#include "cpu/pool.h"

#include "plan/shared/dialect.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The file's number at `index`; 0 if there is none, as for "max". */
static long long read_number(const char *folder, const char *name, int index)
{
    char path[PATH_MAX];
    char text[64];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *rest = fgets(text, sizeof text, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; rest && i <= index; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

static int32_t group_cores(const char *folder, bool unified)
{
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    if (quota <= 0 || period <= 0 || quota / period >= INT32_MAX)
        return INT32_MAX;
    return (int32_t)((quota - 1) / period + 1);
}

/* A parent's quota binds too, and a container sees its own group as the root. */
static int32_t lineage_cores(const char *root, const char *controllers, char *group)
{
    int32_t cores = INT32_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group) < PATH_MAX)
            cores = pxf_min(cores, group_cores(folder, !*controllers));
    }
    return cores;
}

int32_t pxf_cgroup_cores(const char *membership, const char *root)
{
    int32_t cores = INT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return cores;
    /* Lines are "id:controllers:group", with no controllers in version 2. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (!*controllers || strstr(controllers, "cpu"))
            cores = pxf_min(cores, lineage_cores(root, controllers, group));
    }
    fclose(file);
    return cores;
}

static int32_t affinity_cores(void)
{
#ifdef __linux__
    cpu_set_t sets[8]; /* one holds only 1024 processors */
    if (sched_getaffinity(0, sizeof sets, sets) == 0)
        return CPU_COUNT_S(sizeof sets, sets);
#endif
    return (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

int32_t pxf_usable_cores(void)
{
    int32_t quota = pxf_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return pxf_max(pxf_min(affinity_cores(), quota), 1);
}

# shellcheck shell=bash
# `source env.sh` puts the bundle's programs, its Open MPI and the host's CUDA tools on the PATH.

MDPERF_BUNDLE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export MDPERF_BUNDLE PATH=$MDPERF_BUNDLE/bin:$PATH

for folder in "${CUDA_HOME:-/usr/local/cuda}"/{lib64,extras/CUPTI/lib64} /usr/local/nvidia/lib64; do
  [[ ! -d $folder ]] || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder
done
# Nsight Compute brings an nsys of its own.
for folder in "${CUDA_HOME:-/usr/local/cuda}"/bin /opt/nvidia/nsight-compute/*/host/target-linux-x64; do
  [[ ! -d $folder ]] || PATH=$PATH:$folder
done
unset folder
# A container often has NVIDIA's OpenCL driver without the file that announces it.
compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null ||
  export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-libnvidia-opencl.so.1}

export MDPERF_MPIEXEC=
if [[ -x $MDPERF_BUNDLE/bin/mpirun ]]; then
  MDPERF_MPIEXEC=$MDPERF_BUNDLE/bin/mpirun
  export OPAL_PREFIX=$MDPERF_BUNDLE OPAL_BINDIR=$MDPERF_BUNDLE/bin OPAL_LIBDIR=$MDPERF_BUNDLE/lib \
    OPAL_PKGLIBDIR=$MDPERF_BUNDLE/lib/openmpi OPAL_PKGDATADIR=$MDPERF_BUNDLE/share/openmpi \
    OPAL_SYSCONFDIR=$MDPERF_BUNDLE/etc PMIX_PREFIX=$MDPERF_BUNDLE PMIX_LIBDIR=$MDPERF_BUNDLE/lib \
    PMIX_PKGLIBDIR=$MDPERF_BUNDLE/lib/pmix PMIX_PKGDATADIR=$MDPERF_BUNDLE/share/pmix
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  # By default a rank gets one core, and its threads would share that.
  export OMPI_MCA_hwloc_base_binding_policy=none
  # A single rank starts no daemon, so it runs where mpirun does not.
  export OMPI_MCA_ess_singleton_isolated=1
  # Containers forbid one process to read another's memory.
  export OMPI_MCA_btl_vader_single_copy_mechanism=none
fi

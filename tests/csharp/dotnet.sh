# shellcheck shell=bash
# Puts `dotnet` on the PATH of the script that sources this, from the top of the checkout.
toolchain=$(tests/csharp/toolchain)
out=$PWD/build/csharp
mkdir -p "$out/no-packages"
export PATH=$toolchain/bin:$PATH

# It reports nothing, asks for no updates, keeps out of your home, and needs no ICU.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1 DOTNET_CLI_HOME=$out/home
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_TieredPGO=0 # the compiler is done before that could pay

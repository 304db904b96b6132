# `make run` builds the boot loader and an image, signs the image, and boots it under qemu.

OUT ?= ../../target/embedded/example
LIBRARY ?= ../../target/embedded
QTESLA ?= ../../target/release/qtesla
SLOT ?= $(OUT)/slot.bin

IMAGE_ADDRESS := 0x40000
# Of qTESLA-p-III, which boot.c and keygen below also use.
SIGNATURE_BYTES := 5664

LINK := arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -std=c11 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib \
	-T board.ld board.c

.PHONY: run
run: $(OUT)/boot.elf $(SLOT)
	qemu-system-arm -M mps2-an386 -display none -nodefaults -kernel $< \
		-chardev stdio,id=out -semihosting-config enable=on,chardev=out \
		-device loader,force-raw=on,file=$(SLOT),addr=$$(($(IMAGE_ADDRESS) - $(SIGNATURE_BYTES))) </dev/null

$(OUT)/release.key:
	mkdir -p $(OUT)
	$(QTESLA) keygen --out $(OUT)/release

$(OUT)/trusted_key.h: $(OUT)/release.key
	$(QTESLA) convert $< --public --format c --force --out $@

$(OUT)/boot.elf: boot.c board.c board.ld $(OUT)/trusted_key.h $(LIBRARY)/thumbv7em-none-eabi/libqtesla_verify.a
	$(LINK) boot.c -Wl,--defsym=origin=0 -DIMAGE_ADDRESS=$(IMAGE_ADDRESS) -I$(OUT) -I$(LIBRARY)/include \
		-L$(LIBRARY)/thumbv7em-none-eabi -lqtesla_verify -o $@

$(OUT)/slot.bin: app.c board.c board.ld $(OUT)/release.key
	$(LINK) app.c -Wl,--defsym=origin=$(IMAGE_ADDRESS) -o $(OUT)/app.elf
	arm-none-eabi-objcopy -O binary $(OUT)/app.elf $(OUT)/app.bin
	$(QTESLA) sign --key $(OUT)/release.key --force $(OUT)/app.bin
	cat $(OUT)/app.bin.sig $(OUT)/app.bin >$@

// PicoRV32, with the wrapper at 0x40000000. Every other address goes to the ports, for system.cpp.

module system (
    input clk, resetn,
    output trap,
    output outside_valid, fetching,
    output [31:0] address, written,
    output [3:0] strobes,
    input outside_ready,
    input [31:0] outside_read
);
    wire valid, core_ready;
    wire [31:0] core_read, awaddr, araddr, wdata, rdata;
    wire [3:0] wstrb;
    wire awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;
    wire is_core = address[31:12] == 20'h40000;
    assign outside_valid = valid && !is_core;

    picorv32 #(.BARREL_SHIFTER(1)) cpu (
        .clk(clk), .resetn(resetn), .trap(trap),
        .mem_valid(valid), .mem_instr(fetching), .mem_addr(address),
        .mem_wdata(written), .mem_wstrb(strobes),
        .mem_ready(is_core ? core_ready : outside_ready),
        .mem_rdata(is_core ? core_read : outside_read),
        .pcpi_wr(1'b0), .pcpi_rd(32'b0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), .irq(32'b0)
    );

    picorv32_axi_adapter bridge (
        .clk(clk), .resetn(resetn),
        .mem_valid(valid && is_core), .mem_instr(fetching), .mem_addr(address),
        .mem_wdata(written), .mem_wstrb(strobes), .mem_ready(core_ready), .mem_rdata(core_read),
        .mem_axi_awaddr(awaddr), .mem_axi_awvalid(awvalid), .mem_axi_awready(awready),
        .mem_axi_wdata(wdata), .mem_axi_wstrb(wstrb), .mem_axi_wvalid(wvalid), .mem_axi_wready(wready),
        .mem_axi_bvalid(bvalid), .mem_axi_bready(bready),
        .mem_axi_araddr(araddr), .mem_axi_arvalid(arvalid), .mem_axi_arready(arready),
        .mem_axi_rdata(rdata), .mem_axi_rvalid(rvalid), .mem_axi_rready(rready)
    );

    @@wrapper wrapper (
        .aclk(clk), .aresetn(resetn),
        .s_axi_awaddr(awaddr[11:0]), .s_axi_awvalid(awvalid), .s_axi_awready(awready),
        .s_axi_wdata(wdata), .s_axi_wstrb(wstrb), .s_axi_wvalid(wvalid), .s_axi_wready(wready),
        .s_axi_bvalid(bvalid), .s_axi_bready(bready),
        .s_axi_araddr(araddr[11:0]), .s_axi_arvalid(arvalid), .s_axi_arready(arready),
        .s_axi_rdata(rdata), .s_axi_rvalid(rvalid), .s_axi_rready(rready)
    );
endmodule
